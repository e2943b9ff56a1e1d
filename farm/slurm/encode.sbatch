#!/bin/sh
#SBATCH --job-name=elements-encode
#SBATCH --output=elements-encode-%j.log
#SBATCH --kill-on-invalid-dep=yes
# Joins just the scene's frames, after holding each against the scene. Arguments: SCENE FOLDER.
exec elements render --output="$2/####.png" --output="$2.mp4" --resume -- "$1"
