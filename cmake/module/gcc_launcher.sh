#!/bin/sh
# Runs a compile. GCC crashes on the counts of a thunk if it knows functions by number, so such a file
# is trained, and compiled again here, with functions known by name.
exec 3>&1
errors=$("$@" 2>&1 >&3)
status=$?
case $status:$errors in
  0:*) ;;
  *"IPA pass: profile"*) exec "$@" --param=profile-func-internal-id=0 ;;
esac
[ -z "$errors" ] || printf '%s\n' "$errors" >&2
exit $status
