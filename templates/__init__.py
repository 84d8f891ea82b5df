"""Page templates, and the styles and scripts that they load."""
