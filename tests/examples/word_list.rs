use crate::process::{assert_refused, output};

#[test]
fn the_nearest_words_come_first() {
    assert_eq!(
        output("nearest_words", &[], ""),
        "1\treceive\n1\trelieve\n2\tbelieve\n2\tdeceive\n2\trecede\n2\treceiver\n2\trecipe\n2\tretrieve\n"
    );
}

#[test]
fn a_list_may_be_saved_in_any_common_way() {
    for list in ["cat\ncart\ndog\n", "\u{feff}cat\r\n\r\n cart\t\r\ncat", "dog\rcart\rcat\r"] {
        assert_eq!(output("nearest_words", &["Cat", "-", "1"], list), "0\tcat\n1\tcart\n", "{list:?}");
    }
}

#[test]
fn what_gives_no_word_is_one_line_of_error() {
    assert_refused("nearest_words", &["zebra", "-"], "cat\n", "no word lies within 2 edits of \"zebra\"");
    assert_refused("nearest_words", &["cat", "-", "-1"], "cat\n", "EDITS must be");
    assert_refused("nearest_words", &["cat", "-"], b"caf\xe9\n", "standard input: ");
    assert_refused("nearest_words", &["cat"], "", "expected WORD, FILE");
}
