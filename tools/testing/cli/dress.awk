# SPDX-License-Identifier: GPL-2.0 OR MIT
# Prints random requests as a table in a random style, and writes them plainly in "want".

function pick(choices, all) {
	return all[int(rand() * split(choices, all, "~")) + 1]
}

function row(src, dst, other, cell, line, i) {
	cell[src_at] = src
	cell[dst_at] = dst
	for (i = 0; i < width; i++)
		line = line (i ? separator : "") quote (i in cell ? cell[i] : other) quote
	return line
}

BEGIN {
	srand(seed)
	ORS = pick("\n~\r\n~\r")
	separator = pick(",~;~\t~|~ ~, ")
	quote = pick("~~\"")
	width = pick("2~2~3~4") + 0
	src_at = int(rand() * width)
	dst_at = (src_at + 1 + int(rand() * (width - 1))) % width
	rows = pick("1~2~5") + 0
	mark = pick("~~# ~% ~// ")
	suffix = pick("~_rank~Port~.id")

	print pick("~Requests of run 7~# the destination of each source~" rows)
	print mark row(pick("src~Source~from") suffix, pick("dst~DEST~to") suffix, "note")
	if (!mark)
		print pick("~" row("port", "port", "text"))
	for (i = 0; i < rows; i++) {
		src = int(rand() * 64)
		dst = int(rand() * 64)
		print row(src pick("~~.0"), dst, pick("7~read~1.5")) pick("~~ # 1 2~" separator)
		print pick("~ ~# 3 4")
		printf "%s%d:%d", i ? " " : "", src, dst >"want"
	}
}
