"""Keras' LSTM, run as one fused operation where that is faster."""

from typing import Any

from seqdemo.runtime import Tensor, keras, tf


@keras.saving.register_keras_serializable("seqdemo")  # Bidirectional copies its layer by name
class FusedLSTM(keras.layers.LSTM):
    """The same weights and results as its parent, without masks or dropout of its own.

    On a GPU, Keras hands the whole sequence to cuDNN. On a CPU it loops over a dozen small
    operations a step, and starting them costs more than their arithmetic. The fused operation
    has a slow gradient, so training stays with the loop.
    """

    def inner_loop(
        self, sequences: Tensor, initial_state: Tensor, mask: Tensor, training: bool = False
    ) -> Any:
        if training or tf.config.list_physical_devices("GPU"):
            return super().inner_loop(sequences, initial_state, mask, training)
        steps = tf.transpose(sequences, [1, 0, 2])
        no_peephole = tf.zeros([self.cell.units])
        result = tf.raw_ops.BlockLSTMV2(
            seq_len_max=tf.shape(steps, tf.int64)[0],
            x=tf.reverse(steps, [0]) if self.go_backwards else steps,
            h_prev=initial_state[0],
            cs_prev=initial_state[1],
            w=tf.concat([self.cell.kernel, self.cell.recurrent_kernel], axis=0),
            b=self.cell.bias,
            wci=no_peephole,
            wcf=no_peephole,
            wco=no_peephole,
        )
        return result.h[-1], tf.transpose(result.h, [1, 0, 2]), [result.h[-1], result.cs[-1]]
