"""From one student's attempts to what their work earns. Nothing here is stored, and no mark is looked at."""
