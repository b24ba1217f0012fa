//! The one check on text that comes from players.

/// Passes one line of 1 to `most` characters, or says what is wrong with it.
pub fn line<'a>(what: &str, text: &'a str, most: usize) -> Result<&'a str, String> {
    // These turn the text around them back to front.
    let overrides = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !(1..=most).contains(&text.chars().count()) {
        Err(format!("{what} has 1 to {most} characters"))
    } else if text.contains(|c: char| c.is_control() || overrides(c)) {
        Err(format!("{what} has no control characters"))
    } else if text.ends_with(' ') {
        // MySQL would take it for the same text without the space.
        Err(format!("{what} does not end with a space"))
    } else {
        Ok(text)
    }
}
