//! Child programs: pseudo-terminals, pipes and limits.
