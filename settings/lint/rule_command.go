package lint

var commandFamily = Family{
	Title: "Commands that cannot start",
	check: func(*pass) {},
}
