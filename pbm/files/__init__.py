"""Files as people save them, and the data that ships with pbm."""
