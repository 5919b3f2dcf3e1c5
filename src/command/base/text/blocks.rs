//! Finds and replaces a generated block between two marker lines in a user's file.

use std::ops::Range;

use anyhow::{Result, bail};

use super::with_line_ends_of;

/// Returns the range of lines between the markers, or `None` if both markers are missing.
/// Duplicate, unpaired or reversed markers are an error, as a guess could overwrite user text.
pub fn find_block(lines: &[&str], [begin, end]: [&str; 2]) -> Result<Option<Range<usize>>> {
    match (find_marker(lines, begin)?, find_marker(lines, end)?) {
        (None, None) => Ok(None),
        (Some(first), Some(last)) if first < last => Ok(Some(first + 1..last)),
        (Some(first), Some(last)) => {
            bail!("`{end}` on line {} comes before `{begin}` on line {}", last + 1, first + 1)
        }
        (Some(first), None) => bail!("`{begin}` on line {} has no `{end}` after it", first + 1),
        (None, Some(last)) => bail!("`{end}` on line {} has no `{begin}` before it", last + 1),
    }
}

fn find_marker(lines: &[&str], marker: &str) -> Result<Option<usize>> {
    let mut found = None;
    for (index, line) in lines.iter().enumerate() {
        if line.trim_start_matches('\u{feff}').trim() != marker {
            continue;
        }
        if let Some(first) = found {
            bail!("`{marker}` is on lines {} and {}; remove one of them", first + 1, index + 1);
        }
        found = Some(index);
    }
    Ok(found)
}

pub fn replace_block(text: &str, markers: [&str; 2], block: &str) -> Result<String> {
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let Some(Range { start, end }) = find_block(&lines, markers)? else {
        bail!("the file needs the lines `{}` and `{}`", markers[0], markers[1]);
    };
    let block = with_line_ends_of(lines[start - 1], block.to_owned());
    Ok(lines[..start].concat() + &block + &lines[end..].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn block_uses_the_line_ending_of_its_marker() {
        let replaced = replace_block("a <\n<\r\nold\r\n>\nz", ["<", ">"], "new\n");
        assert_eq!(replaced.unwrap(), "a <\n<\r\nnew\r\n>\nz");
    }

    #[test]
    fn ambiguous_markers_are_rejected_with_line_numbers() {
        let error = |text| replace_block(text, ["<", ">"], "").unwrap_err().to_string();
        assert_eq!(error("<\nmine\n<\n>\n"), "`<` is on lines 1 and 3; remove one of them");
        assert_eq!(error("<\n>\nmine\n>\n"), "`>` is on lines 2 and 4; remove one of them");
        assert_eq!(error(">\n<\n"), "`>` on line 1 comes before `<` on line 2");
        assert_eq!(error("<\n"), "`<` on line 1 has no `>` after it");
        assert_eq!(error("mine\n"), "the file needs the lines `<` and `>`");
    }
}
