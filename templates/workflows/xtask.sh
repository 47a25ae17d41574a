root="$RUNNER_TEMP/cratewright"
mkdir -p "$root/bin"
printf '%s\n' '#!/bin/sh' 'exec cargo xtask "$@"' > "$root/bin/cratewright"
chmod +x "$root/bin/cratewright"
