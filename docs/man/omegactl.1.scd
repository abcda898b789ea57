omegactl(1)

; SPDX-License-Identifier: GPL-2.0 OR MIT

# NAME

omegactl - route, plan, simulate and run programs on an Omega network

# SYNOPSIS

*omegactl* _COMMAND_ [_OPTION_...] [_ARGUMENT_...]

*omegactl* [_COMMAND_] *--help*

*omegactl* *--version*

# DESCRIPTION

The omega kernel module emulates an Omega multistage interconnection network. Processes reach its
_shared fabrics_ through _/dev/omega_: the default one, called *omega*, and those that *run* makes.
A _private fabric_ belongs to one omegactl process. It is in the kernel if the device opens, and
otherwise in an embedded copy of the same code, so it needs neither the module nor root.

*stats*, *exec*, *top*, *hold*, *fault*, *send* and *recv* work on a shared fabric. *info*, *route*
and *draw* do too, unless given a network option. *plan*, *sim* and *sweep* never touch one.

*--fabric* _NAME_
	Use this shared fabric, in place of the one that *OMEGA\_FABRIC* names or the default one. A
	name that does not exist is an error, and so is a network option beside it.

Ports count from 0. A switch is named by its stage's letter and its row from 1 (B3), a link by its
switch and output from 0 (B3.1; 0 is the upper one), and a source's own line as in5.

# COMMANDS

## info

Describes a fabric: its switches and links, the permutations that pass at once, its faults and how
many pairs they cut off, its engine's limits, and the versions of omegactl and the module.

*--pairs*
	List the pairs that are cut off.

## stats

Shows a shared fabric's counters, in total and for each stage, its hosts' packets, and which
processes listen and wait.

*--circuits*
	List the circuits that are held now, and who holds each.

*--links*
	List every link, with its counters and its holder.

## run -- COMMAND...

Runs _COMMAND_ on a shared fabric of its own, which *OMEGA\_FABRIC* names to it and which only its
user may join. Whatever the command leaves running is killed a second after it ends, and the fabric
goes with its last user. It takes the *NETWORK OPTIONS* and, with hosts, the *FLOW CONTROL OPTIONS*.

*--name* _NAME_
	Up to 31 letters, digits, dots, underscores and hyphens, starting with a letter or digit. The
	default is a free name.

*--mbps* _RATE_
	The links' rate in Mbit/s, or 0 for no pacing. The default is the machine's, or 32.

*--hosts* _N_|*all*
	Give ports 0 to _N_ - 1, at most 1024, a network namespace each, and run the command in port
	0's. Port 3's host is *port3*, at 198.19.0.3 and 2001:2::3 on its interface *omega0*. If the
	CPU could not keep up with the links, *run* says so at the end.

*--cell* _BYTES_
	Cut the hosts' IP packets into cells of this size, 16 to 65536. The default is 256.

## exec PORT -- COMMAND...

Runs _COMMAND_, in place of omegactl, on one of the hosts that *run* made: _PORT_ is 3 or port3.

## top

Watches a shared fabric: each host's rate, the fullest queues, circuits, waiters and faults.

*--interval* _SECONDS_
	The time between views. The default is 1.

*--count* _N_
	Stop after _N_ views.

## list

Lists the shared fabrics, with their makers.

## route REQUEST...

Claims circuits in order, releases them, and explains each: its tags, the setting of each switch,
and for a refusal who holds which link.

*--all-or-none*
	Grant every request in one step, or none.

*--brief*
	Leave out the switches on the way.

## hold REQUEST... [-- COMMAND...]

Keeps circuits while _COMMAND_ runs, as *flock*(1) keeps a lock, or without one until a signal
arrives. It gets all of them or none. Signals that would end omegactl are passed on to the command.
If omegactl is killed, so are the command and all that it started, before the circuits go.

*-w*, *--wait* _SECONDS_
	Wait this long, or *forever*, for all of the circuits to be free, holding none meanwhile.

## fault add WHERE... [-- COMMAND...] | clear [WHERE...] | list

Breaks, mends or lists links and switches of a shared fabric. With a _COMMAND_, the faults last
while it runs, as the circuits of *hold* do, and *clear* cannot mend them. *clear* alone mends all
others. Changes to the default fabric need CAP\_SYS\_ADMIN.

*--pairs*
	List the pairs that are cut off.

## plan REQUEST...

Splits requests into the fewest passes that are each free of conflict, with a lower bound and the
switch settings.

*--conflicts*
	List each link that several requests need, and those requests.

*--crosstalk-free*
	Allow one circuit in each switch, as optical fabrics need.

*--pass* _N_
	Print only the requests of pass _N_, for *route* or *hold*, and draw only that pass.

*--settings*
	Give the switch settings above 64 ports too. With *--pass*, print only them, as a value for
	*--switches*.

*-o*, *--output* _FILE_
	Also draw each pass, as .svg, .png or .pdf. A PDF has several pages if it needs them.

*--title* _TEXT_
	As for *draw*.

## draw [REQUEST...]

Draws the network with its circuits and faults, and what becomes of any requests. On a fabric with
hosts, it shades the queues.

*-o*, *--output* _FILE_
	Draw as .svg, .png or .pdf, not in the terminal.

*--title* _TEXT_
	The title of the picture in _FILE_, of at most 120 characters, or *none*.

*--question*
	Draw only the settings that *--switches* gives, and not the paths that they make.

## send SRC:DST

Sends standard input across a shared fabric, to one destination or with _SRC:DST+DST_ to several.
The exit status is 0 only if every byte was received. After a second's wait, it says what for.

*-w*, *--wait* _SECONDS_
	Wait this long, or *forever*, for any one thing: a listener, a link, room or a repair. Without
	it, *send* gives a listener 2 seconds to start, waits for links and room without limit, and
	fails at once if faults leave no path.

## recv PORT

Writes one stream that arrives at _PORT_ to standard output. The exit status is 0 only if it came
whole.

*-n*, *--streams* _N_
	Take _N_ senders, one after another.

## sim [REQUEST...]

Simulates packets, and reports throughput and latency. Requests give each source one destination.
See *FLOW CONTROL OPTIONS* and *SIMULATION OPTIONS*.

*-o*, *--output* _FILE_
	Draw the network, shaded by how full its queues were, as .svg, .png or .pdf.

*--title* _TEXT_
	As for *draw*.

## sweep [REQUEST...]

Simulates every combination of the values given. Any option of *sim* takes a list, as in
*--flow drop,retry*. Numbers also take ranges: *--load 0.1:0.9:0.1*, or *--ports 8:1024:x2* to
double. Rows come in a fixed order: a summary on a terminal, and otherwise CSV.

*-j*, *--jobs* _N_
	Points to run at once; by default one for each core.

*--shard* _I/N_
	Run only slice _I_ of _N_, counting from 1.

*--merge* [_FILE_...]
	Join the shards' output, from the files or standard input, into the whole sweep. It fails if a
	shard is missing, unfinished, repeated or from another sweep.

## machines [NAME...]

Lists the presets of *--machine*, and whether each parameter is published, assumed or fitted.

# NETWORK OPTIONS

*--ports* _N_
	A power of two, 2 to 65536. The default is 8.

*--radix* _K_
	Inputs of a switch: 2 (the default), 4, 8 or 16.

*--extra-stages* _E_
	Stages added in front, which give each pair _K_^_E_ paths.

*--machine* _NAME_
	Start from a preset. Any other option overrides it.

*--fault* _WHERE_
	Break a switch, a link or a source's line. It may be repeated.

*--engine* *kernel*|*embedded*
	Say where a private fabric or a simulation runs. The default is the kernel, if _/dev/omega_
	opens and has the memory.

*--topology* _NAME_
	The wiring, for *info*, *route*, *plan* and *draw*: omega (the default), cube, flip, baseline,
	delta or butterfly. Only omega takes extra stages.

# REQUESTS

_SRC_*:*_DST_, _SRC_*->*_DST_
	A circuit from a source to a destination.

_SRC_*^*_TAG_
	By an XOR tag.

_SRC_:_DST_@_PATH_
	By one path, where extra stages give several.

_SRC_:_DST_+..., _SRC_*:all*
	A multicast, and a broadcast to every port.

*(0 7 6)(1 3)*
	A permutation in cycles. A port not named maps to itself.

*[(0, 5), (2, 1)]*
	A list of pairs, each a source and its destination.

*--dests* _LIST_
	The destination of each source in turn, or *-* for none; or a permutation in two-row notation,
	as in '0 1 2 3; 2 0 3 1'. *@*_FILE_ reads the list.

*--switches* _LIST_
	What these settings connect: each stage's from the top, 0 for straight and 1 for crossed, as
	in 1000,1110,0001. *@*_FILE_ reads them. Not for *sim* or *sweep*.

*--pattern* _NAME_
	identity, bitcomp, bitrev, shuffle, unshuffle, butterfly, exchange, cube:_I_, transpose,
	shift:_K_, neighbor, tornado, randperm or uniform.

*--seed* _N_
	Chooses among the random patterns, and seeds a simulation. The default is 1.

*-f*, *--file* _FILE_
	Read requests from a file, or from standard input for *-*. A line holds requests as above, or
	is a row _SRC DST_. It may be CSV, with a header, and with comments after #, % or //.

*--header* _NAMES_
	The columns of a file of requests, a trace or flows, in their order, as in src,dst,cycle, with
	*-* for one to ignore. It replaces any header in the file.

A file's header is the nearest line above the first row, comment or not, that has as many cells as
the rows and names every needed column. A name may be part of a longer one, as in src\_rank. Other
lines above are titles. A file whose columns could be read in more than one way is refused.

A number is binary if it follows 0b or has exactly log2(ports) binary digits. Otherwise it is
decimal, never octal.

# FLOW CONTROL OPTIONS

These serve *sim*, *sweep* and the hosts of *run*. An option that does not apply to the others is
refused. Defaults are in parentheses.

*--flow* *buffered*|*wormhole*|*drop*|*retry*
	A blocked packet waits in a queue, waits in lanes, is lost, or is sent again (buffered).

*--buffer* _N_
	Packets that a queue holds, or flits that a lane does (4).

*--queueing* *input*|*output*|*damq*
	A FIFO at each switch's inputs or outputs, or a pool at each input (input).

*--lanes* _N_
	Under wormhole, the lanes, or virtual channels, of each link: up to 16 (1).

*--storage* _N_
	Under wormhole, the flits that a link's lanes hold together, in place of *--buffer*.

*--credit-delay* *0*|*1*
	Cycles until a freed slot can be filled (1).

*--backoff* _CYCLES_
	Longest random wait before a retry (0).

*--planes* _N_
	Networks side by side, which share the sources out (1).

*--length* _CYCLES_
	Time that a packet takes to cross a link; under wormhole, its flits (1). Not for hosts.

# SIMULATION OPTIONS

These serve *sim* and *sweep*. A _SHARE_ is written 0.3 or 30%.

## Traffic

*--load* _SHARE_
	Share of its link that a source offers (0.3). Destinations come from *--pattern* (uniform)
	or from requests.

*--hot-fraction* _SHARE_, *--hot-port* _PORT_
	Share of packets sent to a hot spot (0), and its port (0).

*--hot-from* _CYCLE_, *--hot-until* _CYCLE_
	When the hot spot begins and ends, counted from the end of the warm-up.

*--bystanders* _N_
	Sources that never address the hot port (0).

*--sources* _N_
	Only ports 0 to _N_ - 1 send (all).

*--burst* _MEAN_
	Packets made back to back for one destination (1).

*--flows* _FILE_, *--flows-scale* _FACTOR_
	Rows of _SRC DST RATE_, or a matrix of rates, in place of *--load* and *--pattern*; and what to
	multiply every rate by (1).

*--trace* _FILE_
	Replay rows of _CYCLE SRC DST_, with a _length_ if the header names one; *-* is standard input.

## Memory

*--memory*
	Sources are processors, and memory modules answer their fetch-and-adds.

*--outstanding* _N_
	Unanswered requests at which a processor stalls (no limit).

*--memory-cycles* _CYCLES_
	Time that a module takes to answer (1).

*--combining* *off*|*on*
	Combine fetch-and-adds that meet in a queue (off).

*--wait-buffer* _N_
	Combinations that a queue can remember (8).

## Run

*--cycles* _CYCLES_, *--warmup* _CYCLES_
	Time to measure, and to run before that (a fifth as much). Without *--cycles*, a run lasts
	until its results have settled, for about ten seconds at most. One that has not settled by then
	gives no steady-state figure.

*--quota* _N_
	Make _N_ packets at each source, and run until all are done.

## Units

*--cycle-ns* _NS_, *--link-bits* _N_
	Nanoseconds in a cycle and bits that a link moves in one, for microseconds and Mbit/s.

*--overhead* _CYCLES_
	Part of *--length* that carries no data.

## Tables

*--per-stage*, *--per-port*, *--per-link*, *--per-packet*
	Add a table of stages, of ports, of links, or of the packets of a trace.

*--interval* _CYCLES_
	Add a table of the results over time.

*--columns* _LIST_
	Show only these columns of the result or its table, and the swept options.

## Plots

*--plot* _FILE_
	Plot a sweep, or with *--interval* the course of time, as .svg, .png or .pdf: the accepted load
	and, except under drop, the latency. It needs *gnuplot*(1).

*--plot-x* _COLUMN_, *--plot-y* _LIST_
	A sweep's x axis, and a panel for each column in the list.

# OUTPUT OPTIONS

Results go to standard output, and errors and progress to standard error.

*--json*
	Write each result as one line of JSON.

*--csv*
	Write CSV, with a header.

# EXIT STATUS

0 if all was done, 1 if a request was not granted, and 2 after an error. With a _COMMAND_ that was
run, the status and the output are that command's.

# ENVIRONMENT

*OMEGA\_FABRIC*
	The shared fabric to use. *run* sets it.

*NO\_COLOR*
	If set, pictures in the terminal have no colour.

*COLUMNS*
	The width that they must fit in.

# FILES

_/dev/omega_
	The device, open to root and to group omega.

_/sys/class/omega/NAME/_
	Each shared fabric's geometry, link rate and counters.

# EXAMPLES

Explain a route, with no module:

```
omegactl route --ports 8 1:2
```

See one circuit block another on the default fabric:

```
omegactl hold 0:3 -- omegactl route 4:2
```

Ping from port 3 to port 5, on a fabric of 10 Mbit/s:

```
omegactl run --hosts all --mbps 10 -- omegactl exec 3 -- ping -c 3 port5
```

Split a permutation into passes:

```
omegactl plan --ports 16 --pattern bitrev
```

Plot latency against load:

```
omegactl sweep --ports 64 --load 0.1:0.9:0.1 --plot load.svg
```

# SEE ALSO

*flock*(1), *modprobe*(8), *network\_namespaces*(7), *tc-netem*(8), and the pages under _docs/_ in omega's source.
