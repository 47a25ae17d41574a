# Calls this repository's API. The reason for a refusal goes to the log.
api() {
  local answer
  answer=$(curl --silent --show-error --fail-with-body --header "Authorization: Bearer $TOKEN" \
    "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/$1" "${@:2}") || { echo "$answer" >&2; return 1; }
  echo "$answer"
}
