package lint

var instructionsFamily = Family{
	Title: "Instruction files",
	check: func(*pass) {},
}
