# init takes the releases from a history, and needs then names the oldest that a program runs on.
OUT=0/libt.so.0 SONAME=libt.so.0 build f g
OUT=1/libt.so.1 build f
OUT=2/libt.so.1 build f g
OUT=3/libt.so.1 build f g h
symgate history 0.9=0 1.0=1 1.1=2 1.2=3 --format json -o history.json
build f g
exits 2 symgate init build/libt.so --history history.json
says 'it lacks h, which 1.2 has'
build f g h fresh
symgate init build/libt.so --history history.json
symgate check --locked
exits 0 symgate dump baselines/libt.yaml --format debian
says 'f@Base 1.0'
says 'g@Base 1.1'

for name in f g fresh; do program $name build/libt.so $name; done
LD_LIBRARY_PATH=2 ./g
LD_LIBRARY_PATH=1 misbehaves ./g
exits 0 symgate needs g --against baselines/libt.yaml
says 'it needs libt.so.1 1.1 or later, because of g'
exits 0 symgate needs f --against baselines/libt.yaml
says 'it runs on libt.so.1 1.0'
exits 0 symgate needs fresh --against baselines/libt.yaml
says 'it runs on no release of libt.so.1: fresh has not shipped'
