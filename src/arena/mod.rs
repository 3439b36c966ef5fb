//! Finders and keepers in competition, before a referee that trusts none of them.
