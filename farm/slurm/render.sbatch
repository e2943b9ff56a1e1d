#!/bin/sh
#SBATCH --job-name=elements-render
#SBATCH --output=elements-render-%A-%a.log
#SBATCH --open-mode=append
#SBATCH --requeue
# One task of an array that counts from 1. Arguments: SCENE FOLDER CHUNKS.
exec elements render --output="$2/####.png" --chunk "$SLURM_ARRAY_TASK_ID/$3" --resume -- "$1"
