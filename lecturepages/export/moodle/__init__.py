"""The question bank, as Moodle XML."""
