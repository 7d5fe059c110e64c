def test_closing_again_with_the_same_comment_does_not_post_it_twice(site):
    key = site.new("Refunds are paid twice")
    for text in ("Fixed.", "Fixed.", "Fixed for good."):
        site.run("issue", "close", key, "--comment", text)
    posted = [each["body"] for each in site.json("issue", "show", key)["comments"]]
    assert posted == ["Fixed.", "Fixed for good."]
