"""One module a data set, and the code that finds and downloads their files."""
