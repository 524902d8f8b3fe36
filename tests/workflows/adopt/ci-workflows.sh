# The commands of the workflows that `init --ci` writes build a clean clone, and fail on a break.
# needs: git cmake make actionlint check-jsonschema
mkdir project
cd project || exit
repository
cp -r "$REPO/examples/tide/." .
rm Makefile
# shellcheck disable=SC2016
folder='it'\''s ${{ x }}: #1'
printf '%s\n' "/it's*" abi.xml >> .gitignore
cmake -B build -DCMAKE_BUILD_TYPE=Release
cmake --build build
exits 0 symgate init --ci gitlab
check-jsonschema --builtin-schema vendor.gitlab-ci .gitlab-ci.yml
symgate release 2.1
cp baselines/libtide.yaml ../released.yaml

# With a config, only the workflow is written, and a project's own pipeline is never replaced.
exits 0 symgate init --ci github
actionlint
exits 2 symgate init --ci github
says 'exists already'
exits 0 symgate init --ci gitlab --force
says 'include: .gitlab/abi.yml'
cmp baselines/libtide.yaml ../released.yaml
commit
BASE=$(git rev-parse HEAD)
export BASE CI_MERGE_REQUEST_DIFF_BASE_SHA="$BASE" RUNNER_TEMP="$PWD/.."
sed -n 's/^ *\(- \)\?run: //p' .github/workflows/abi.yml | grep -v apt-get > ../github.sh
sed -n '/^  script:/,/^  artifacts:/s/^    - //p' .gitlab-ci.yml > ../gitlab.sh
for service in github gitlab; do
    git clone -q . ../$service
    (
        cd ../$service || exit
        exits 0 sh -e ../$service.sh
        says 'verdict: unchanged'
        sed -i 's/TIDE_METRES, TIDE_FEET/TIDE_FEET, TIDE_METRES/' include/tide.h
        exits 1 sh -e ../$service.sh
        says enum-changed
    )
done

# A folder's name stays text.
mkdir "$folder"
cp build/CMakeCache.txt "$folder"
exits 0 symgate init --ci github --force --build-dir "$folder"
actionlint
