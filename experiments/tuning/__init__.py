"""From a table to a tested model: split, cross-validate, select, refit, test and explain."""
