package lint

var answerFamily = Family{
	Title: "Answers that are lost",
	check: func(*pass) {},
}
