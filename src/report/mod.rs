//! Results as tables, pages and files for graders.
