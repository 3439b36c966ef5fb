//! Finders, keepers and the search for the best strategy. Nothing here does I/O.
