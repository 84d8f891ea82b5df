"""The build: it runs the stages in order, and assembles their results into a site."""
