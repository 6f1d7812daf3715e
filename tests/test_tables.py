import polars as pl

from subevent.tables import remembered, remembering


def words(text):
    return pl.DataFrame({"word": text.split()}, {"word": pl.String})


def test_only_new_rows_are_computed_and_only_the_last_rows_are_kept(tmp_path):
    folder, asked = tmp_path / "lengths", []

    def lengths(table):
        asked.extend(table["word"])
        return table.with_columns(length=pl.col("word").str.len_chars())

    with remembering(folder, "first", lengths) as recall:
        assert recall(words("bb a bb"))["length"].to_list() == [2, 1, 2]
        assert recall(words("secret"))["length"].to_list() == [6]
    assert remembered(folder, "first", words("ccc a"), lengths).rows() == [("ccc", 3), ("a", 1)]
    assert asked == ["a", "bb", "secret", "ccc"]
    assert pl.read_parquet(folder)["word"].to_list() == ["ccc", "a"]
    remembered(folder, "second", words("a"), lengths)
    assert asked[4:] == ["a"] and len(list(folder.iterdir())) == 1
    with remembering(folder, "second", lengths):
        pass
    assert not folder.exists()
