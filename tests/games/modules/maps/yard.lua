model("crate")
model("crate")
