#!/bin/bash
# Runs git for git.c. Converts paths from Windows to Linux in the arguments, and back in the output.
call=$1
export PATH=/usr/bin:/bin

as_linux_path() {
  local path=${1//\\//}
  echo "${path/Z:/}"
}

arguments=()
while IFS= read -r -d '' argument; do
  arguments+=("$(as_linux_path "$argument")")
done <"$call.arguments"
for name in GIT_INDEX_FILE GIT_DIR GIT_WORK_TREE; do
  if [ -n "${!name}" ]; then
    export "$name=$(as_linux_path "${!name}")"
  fi
done

git "${arguments[@]}" 2>"$call.err" </dev/null | sed 's|^/|Z:/|' >"$call.out"
echo "${PIPESTATUS[0]}" >"$call.draft"
mv "$call.draft" "$call.code"
