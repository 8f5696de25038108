"""The published site: run the lessons, lay out the pages, and hand them to Jupyter Book."""
