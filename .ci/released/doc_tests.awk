# Makes each run of doc comments in Rust files the comment of a function, so that its examples run.
# An example that uses one of the names in `retired`, as "one|other", must now fail to compile.
# One that did not compile is no program that worked, so it is left out.

function end_comment() {
    if (in_comment) print "pub fn item_" NR "() {}"
    in_comment = 0
}

!sub(/^ *\/\/[\/!]/, "///") { end_comment(); next }

{ in_comment = 1 }

/^\/\/\/ *```/ && fence == "" { fence = $0; code = ""; next }

/^\/\/\/ *```/ && fence ~ /compile_fail/ { fence = ""; next }

/^\/\/\/ *```/ {
    if (retired != "" && code ~ "[^A-Za-z0-9_](" retired ")[^A-Za-z0-9_]") {
        print "The changelog retires the example that ends at " FILENAME ":" FNR >"/dev/stderr"
        fence = "/// ```compile_fail"
    }
    print fence "\n" code $0
    fence = ""
    next
}

fence != "" { code = code $0 "\n"; next }

{ print }

END { end_comment() }
