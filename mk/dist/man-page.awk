# Turns a tool's --help into its man page. It takes the variables tool, version and tools.

function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    gsub(/…/, "...", text)
    sub(/^ +/, "", text)
    return "\\&" text
}

function start(title) {
    if (title != section)
        body = body ".SH " title "\n"
    section = title
}

sub(/^Usage:/, " ") { start("SYNOPSIS") }
sub(/^Exit status: */, "") { start("EXIT STATUS") }
/^ *$/ { after_gap = 1; next }

/^[A-Z].*:$/ {
    sub(/:$/, "")
    start(/^(Help|Application) Options$/ ? "OPTIONS" : toupper($0))
    next
}

/^ / && section == "SYNOPSIS" { body = body escaped($0) "\n.br\n"; next }

# A row of two columns: an option, a command or an example, and what it does.
/^ / {
    sub(/^ +/, "")
    meaning = ""
    if (match($0, /.*  /)) {
        meaning = substr($0, RLENGTH + 1)
        $0 = substr($0, 1, RLENGTH)
    }
    sub(/^# /, "", meaning)
    $1 = $1
    body = body ".TP\n\\fB" escaped($0) "\\fR\n" escaped(meaning) "\n"
    next
}

{
    if (!summary) {
        summary = tolower(substr($0, 1, 1)) substr($0, 2)
        sub(/([.;:] .*|\.)$/, "", summary)
        start("DESCRIPTION")
    }
    body = body (after_gap && body !~ /\.SH [^\n]*\n$/ ? ".PP\n" : "") escaped($0) "\n"
    after_gap = 0
}

END {
    printf ".TH %s 1 \"\" \"jvmkit %s\" \"jvmkit\"\n.nh\n.ad l\n", toupper(tool), version
    printf ".SH NAME\n%s \\- %s\n%s.SH SEE ALSO\n", tool, summary, body
    count = split(tools, names)
    for (i = 1; i <= count; i++)
        if (names[i] != tool)
            print ".BR " names[i] " (1),"
    print "and the manual, in share/doc/jvmkit of the installed tree."
}
