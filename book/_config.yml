# `bvlib book` runs the lessons, gathers them with this folder in _build/source, and builds from there.
title: The bias-variance tradeoff
author: the bvlib contributors
copyright: "2027"
execute:
  execute_notebooks: "off"
parse:
  myst_enable_extensions: [dollarmath, colon_fence, deflist]
launch_buttons:
  binderhub_url: ""
sphinx:
  extra_extensions: [sphinx.ext.autodoc, bvlib.course.book.extension]
  config:
    mathjax_path: mathjax.js
    myst_heading_anchors: 3
    autodoc_typehints: none
    default_role: code
    html_theme_options:
      navbar_persistent: []  # or the menu does not open on a phone
      use_fullscreen_button: false
