//! The manual's pages as rustdoc. They are written for the repository, where one links to another by its file's name.

/// `page`, which is called `name`, with its links made rustdoc's. With a `heading`, it is only that section.
pub(crate) fn for_rustdoc(name: &str, page: &str, heading: Option<&str>) -> Option<String> {
    let text = match heading {
        Some(heading) => format!("# {}", page.split("\n## ").find(|section| section.lines().next() == Some(heading))?),
        None => page.to_owned(),
    };
    let mut parts = text.split("](");
    let mut result = parts.next()?.to_owned();
    for part in parts {
        let (target, rest) = part.split_once(')')?;
        let (file, anchor) = target.split_at(target.find('#').unwrap_or(target.len()));
        let page =
            if file.is_empty() { Some(name) } else { file.strip_suffix(".md").filter(|page| !page.contains('/')) };
        match page {
            Some(page) => result += &format!("](crate::manual::{}{anchor})", page.replace('-', "_")),
            None if file.contains("://") => result += &format!("]({target})"),
            // Rustdoc has no other files of the repository, so only the link's text is kept.
            None => _ = result.remove(result.rfind('[')?),
        }
        result += rest;
    }
    Some(result)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_section_has_links_that_rustdoc_can_follow() {
        let page = "# Page\n\n## One\n\n[a](own-types.md#x), [b](#y), [c](../c.rs)\n\n## Two\n";
        let expected = "# One\n\n[a](crate::manual::own_types#x), [b](crate::manual::page#y), c\n";
        assert_eq!(super::for_rustdoc("page", page, Some("One")).as_deref(), Some(expected));
    }
}
