"""Function questions: calling a student's work, and carrying its result out as data."""
