package droidagent.pantry

import android.os.Bundle
import androidx.activity.ComponentActivity
import androidx.activity.compose.setContent
import androidx.compose.foundation.background
import androidx.compose.foundation.clickable
import androidx.compose.foundation.layout.Box
import androidx.compose.foundation.layout.Column
import androidx.compose.foundation.layout.Row
import androidx.compose.foundation.layout.padding
import androidx.compose.foundation.layout.size
import androidx.compose.foundation.lazy.LazyColumn
import androidx.compose.foundation.lazy.items
import androidx.compose.material3.IconButton
import androidx.compose.material3.Text
import androidx.compose.runtime.Composable
import androidx.compose.ui.Modifier
import androidx.compose.ui.graphics.Color
import androidx.compose.ui.platform.testTag
import androidx.compose.ui.unit.dp

/** No screen leads here. A test starts it to see that each fault is traced to its line, which a comment marks. */
class FlawsActivity : ComponentActivity() {
    override fun onCreate(savedInstanceState: Bundle?) {
        super.onCreate(savedInstanceState)
        setContent { Flaws() }
    }
}

@Composable
private fun Flaws() {
    Column(Modifier.padding(64.dp)) {
        Text("Best before May", color = Color(0xFFDDDDDD)) // contrast
        IconButton(onClick = {}, Modifier.testTag("share")) {} // share
        LazyColumn {
            items(listOf("Rice", "Tea")) { name ->
                Row(Modifier.padding(8.dp)) {
                    Box(Modifier.testTag("remove").size(48.dp).background(Color.Red).clickable {}) // remove
                    Text(name)
                }
            }
        }
    }
}
