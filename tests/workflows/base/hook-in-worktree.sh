# git sets GIT_DIR for a hook in a linked worktree, and the config is in a subfolder.
# needs: git
repository
mkdir lib
(cd lib || exit; build f g; symgate init build/libt.so)
commit
git worktree add -qb topic tree
printf '#!/bin/sh\nexec symgate check --base main --config lib/symgate.yaml\n' > .git/hooks/pre-commit
chmod +x .git/hooks/pre-commit
cd tree || exit
(cd lib || exit; build f; sed -i '/^  g:/d' baselines/libt.yaml)
exits 1 git commit -am change
says 'symbol-removed'
