#!/bin/sh
# examples/embed.c checks its own answer.
exec "$TT_BUILD/examples/embed"
