use std::fs;

use bayeslens::data::{Join, SheetWriter, write_atomically};

use super::*;

#[test]
fn f9_written_text_is_no_formula_and_reads_back() {
    let mut bytes = Vec::new();
    let mut writer = SheetWriter::new(&mut bytes);
    for row in
        [["label", "text"], ["-1", "=SUM(A1)"], ["+1", " @a, b"], ["-x", "-1+2"], ["=", "-inf"]]
    {
        writer.write_row(row).unwrap();
    }
    drop(writer);
    let expected = "label,text\n-1,'=SUM(A1)\n+1,\"' @a, b\"\n'-x,'-1+2\n'=,'-inf\n";
    assert_eq!(String::from_utf8_lossy(&bytes), expected);
    assert_eq!(read(&bytes).classes(), ["-1", "+1", "-x", "="]);
}

#[test]
fn a_failed_write_leaves_the_old_file_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    write_atomically(&path, |file| Ok(file.write_all(b"old")?)).unwrap();
    let failed = write_atomically(&path, |file| {
        file.write_all(&[0; 100_000])?;
        anyhow::bail!("the disk is full")
    });
    assert_fails(failed, &["cannot write", "the disk is full"]);
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn f8_an_input_is_never_overwritten_under_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir_all(path("texts/a")).unwrap();
    for name in ["data.csv", "labels.csv", "texts/a/1.txt", "other"] {
        fs::write(path(name), "words").unwrap();
    }
    fs::hard_link(path("data.csv"), path("link")).unwrap();
    let source = Source {
        inputs: vec![Input::Path(path("data.csv")), Input::Path(path("texts"))],
        join: Some(Join { input: Input::Path(path("labels.csv")), on: "id".into() }),
        ..Source::default()
    };
    for name in ["data.csv", "texts/../data.csv", "link", "labels.csv", "texts/a/1.txt"] {
        assert_fails(source.refuse_overwrite(&path(name)), &["input"]);
    }
    assert!(source.refuse_overwrite(&path("other")).is_ok());
    assert!(source.refuse_overwrite(&path("new")).is_ok());
}
