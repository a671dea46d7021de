model("tree")
