#!/bin/sh
# The examples check their own answers.
"$TT_BUILD/examples/embed" && "$TT_BUILD/examples/collect"
