"""Infrastructure that knows nothing about courses or pages."""
