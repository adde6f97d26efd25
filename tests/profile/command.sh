# `heddle profile` takes sources, programs and reports, and says what is wrong with other input.
here=$(realpath "$(dirname "$0")")
source "$here/../commands.sh"

write_program answer.cu
heddle-nvcc answer.cu -o answer
says '^42.*answer\.cu:4.*too small to fill the GPU' heddle profile --json before.json answer
says 'modelled T4' heddle profile --json after.json --gpu=t4 ./answer -- --json is-for-the-program
says 'H100 before, and T4 after.*~time' heddle profile --compare before.json after.json
says 'no change' heddle profile --compare before.json before.json
says 'answer -> transpose_naive.*global store sectors +1 +262144' \
  heddle profile --compare before.json "$here/version1.json"
says 'answer\.cu:4' heddle profile --html page.html before.json
lacks '(src|href)=|url\(' page.html

sed 's/"T4"/"Mine"/' "$here/../../src/profile/gpus/t4.json" >mine.json
says 'modelled Mine' heddle profile --gpu mine.json answer
sed -i '/"sms"/d' mine.json
refuses '"sms" is missing' heddle profile --gpu mine.json answer
refuses 'choose a100, h100, rtx4090, t4' heddle profile --gpu v100 answer

PMI_RANK=3 heddle profile --json rank.json answer >/dev/null
has '"version":1' rank.3.json

refuses 'name a .cu file' heddle profile
refuses 'cannot write missing/page.html' heddle profile --html missing/page.html answer
refuses 'no profile' heddle profile true
echo '{"version": 2, "launches": []}' >future.json
refuses 'its version is 2' heddle profile --compare before.json future.json
head -c 300 before.json >cut.json
refuses 'cannot read cut.json' heddle profile cut.json
