"""Running a submitted program where it can learn nothing and harm nothing."""
