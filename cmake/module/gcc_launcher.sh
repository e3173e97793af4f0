#!/bin/sh
# Runs a compile that uses a GCC profile.

# The counts of an object that is named after an absolute path are stored under a digest.
profile='' build='' object='' last=''
for word; do
  case $word in
    -fprofile-use=*) profile=${word#*=} ;;
    -fprofile-prefix-path=*) build=${word#*=} ;;
  esac
  [ "$last" != -o ] || object=$word
  last=$word
done
for any in "$profile"/outside-*; do break; done
if [ -e "$any" ]; then
  here=$(pwd -P)
  object=$here/${object%.*}
  name=outside-$(printf %s "${object#"$build"/}" | md5sum | cut -c1-32)
  [ ! -e "$profile/$name.gcda" ] || set -- "$@" -dumpbase "./$name" "-fprofile-prefix-path=$here/."
fi

# GCC crashes on the counts of a thunk if it knows functions by number, so such a file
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
