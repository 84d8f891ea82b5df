"""Directives and roles: each converts its source to nodes."""
