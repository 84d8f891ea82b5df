"""The class report: reads what students submitted, marks it again, and summarises it."""
