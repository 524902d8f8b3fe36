# The step of the Action in a shallow clone, with a stand-in for the API of GitHub on loopback.
# needs: git jq curl python3
sed '1,/run: |/d' "$REPO/action.yml" > step.sh
top=$PWD
python3 "$REPO/tests/workflows/ci/comments.py" port comments.json &
trap 'kill $!' EXIT
mkdir upstream clone
(cd upstream || exit; project f; git tag v1.0; git checkout -qb topic; git commit -q --allow-empty -m second)
cd clone || exit
git init -q
git remote add origin "file://$top/upstream"
git fetch -q --no-tags --depth=1 origin topic
git checkout -q --detach FETCH_HEAD
while [ ! -s ../port ]; do kill -0 $!; sleep 0.1; done
GITHUB_API_URL=http://127.0.0.1:$(cat ../port)
export GITHUB_API_URL GITHUB_REPOSITORY=owner/tide GITHUB_ACTION_PATH="$REPO" RUNNER_TEMP="$top"
export CONFIG=symgate.yaml PULL_REQUEST=7 TOKEN=secret COMMENT_NAME=abi no_proxy=127.0.0.1
action() { BASE=$1 ARGUMENTS=$2 bash -eo pipefail ../step.sh; }

build f
for base in main v1.0; do exits 0 action $base ''; done
build f g
exits 1 action '' '--all
--locked'
test "$(jq length ../comments.json)" = 1
grep baseline-stale ../comments.json
symgate accept --from ../symgate/dumps
exits 0 symgate check --locked

# A base that cannot be fetched replaces the comment too.
exits 2 action nowhere ''
grep 'no revision' ../comments.json

# Only the history shows that a tag behind HEAD has shipped what was then reverted.
cd ../upstream || exit
build f g
symgate accept
commit
git tag v1.1
git revert --no-edit HEAD
git clone -q --depth=1 "file://$top/upstream" ../second
cd ../second || exit
build f
git fetch -q --depth=1 origin tag v1.1
exits 0 symgate check
says 'whether the tag v1.1 has shipped'
exits 1 action '' ''
says v1.1
