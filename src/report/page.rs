//! HTML pages, which have no script and load nothing.

use crate::support::printable::printable;

const GENERATOR: &str = r#"<meta name="generator" content="guesswork">"#;

/// Returns a whole page. `title` is plain text, and `body` is HTML.
pub fn page(title: &str, body: &str) -> String {
    let (title, style) = (escaped(title), include_str!("page.css"));
    format!(
        include_str!("page.html"),
        generator = GENERATOR,
        title = title,
        style = style,
        body = body
    )
}

pub fn is_our_page(html: &str) -> bool {
    html.contains(GENERATOR)
}

pub fn escaped(untrusted: &str) -> String {
    quick_xml::escape::escape(printable(untrusted)).into_owned()
}
