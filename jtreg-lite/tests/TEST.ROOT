# The root of the suite: a @library that starts with / is relative to this folder.
