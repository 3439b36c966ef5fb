//! The options that keep a Java virtual machine within a memory limit.

use std::ffi::OsString;

/// The heap's share of the memory limit. The rest is for the virtual machine itself.
const HEAP_PERCENT: u64 = 60;
const OPTION_VARIABLES: [&str; 3] = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];

/// Returns the option that sizes the heap, or `None` if the user has sized it. By default Java sizes its heap by the
/// machine's memory, and on a large machine lets garbage grow past any limit.
pub fn heap_option(
    arguments: &[OsString],
    inherits_variables: bool,
    memory_mib: u64,
) -> Option<String> {
    let variables: &[&str] = if inherits_variables { &OPTION_VARIABLES } else { &[] };
    let inherited = variables.iter().flat_map(std::env::var_os);
    let sizes_heap = |options: OsString| {
        ["-Xmx", "-Xms", "RAM"].iter().any(|name| options.to_string_lossy().contains(name))
    };
    if arguments.iter().cloned().chain(inherited).any(sizes_heap) {
        return None;
    }
    Some(format!("-Xmx{}m", memory_mib.saturating_mul(HEAP_PERCENT) / 100))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_heap_gets_a_share_of_the_limit_unless_it_is_sized() {
        assert_eq!(heap_option(&["Main".into()], false, 1000).as_deref(), Some("-Xmx600m"));
        assert_eq!(heap_option(&["-Xmx2g".into(), "Main".into()], false, 1000), None);
    }
}
