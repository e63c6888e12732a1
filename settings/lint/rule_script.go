package lint

var scriptFamily = Family{
	Title: "Scripts that cannot start",
	check: func(*pass) {},
}
